import sys

from parejas.cli.main import main

sys.exit(main())
