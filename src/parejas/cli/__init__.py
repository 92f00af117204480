"""The command line: parsing arguments and printing. Each command loads its libraries late."""
