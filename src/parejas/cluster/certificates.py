"""Makes the certificates of a cluster, as one Dask configuration file for each role.

The authority's key is never saved, so nobody can later add a member.
"""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from parejas.errors import InputError
from parejas.store.atomic import require_folder, whole

ROLES = ("scheduler", "worker", "client")
# Dask cannot turn its HTTP servers off, and they have no authentication: give them no pages.
_SERVER = {"http": {"routes": []}, "preload": ["parejas.cluster.tls"]}
SAFEGUARDS = {"scheduler": _SERVER, "worker": _SERVER, "nanny": {"preload": _SERVER["preload"]}}
PEM = serialization.Encoding.PEM


def make_certificates(folder: Path, days: int, keep: bool) -> list[Path]:
    """With `keep`, a whole set that exists is left as it is."""
    files = [folder / f"{role}.yaml" for role in ROLES]
    require_folder(folder)
    if not 1 <= days <= 36_500:
        raise InputError("--days must be from 1 to 36,500.")
    if keep and all(file.exists() for file in files):
        return files
    if taken := [file for file in files if file.exists() and not keep]:
        raise InputError(f"{taken[0]} exists, and a cluster may be using it. Give a new folder.")
    authority = ec.generate_private_key(ec.SECP256R1())
    root = _certificate("authority", authority, authority, days)
    for role, file in zip(ROLES, files, strict=True):
        key = ec.generate_private_key(ec.SECP256R1())
        plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        own = {
            "cert": _certificate(role, key, authority, days),
            "key": key.private_bytes(PEM, *plain).decode(),
        }
        # Dask takes PEM text in place of a path.
        tls = {"ca-file": root, "min-version": 1.3, role: own}
        comm = {"require-encryption": True, "default-scheme": "tls", "tls": tls}
        settings = {"distributed": {"comm": comm, **SAFEGUARDS}}
        with whole(file) as partial:
            partial.touch(mode=0o600)
            partial.write_text(json.dumps(settings, indent=2) + "\n")  # JSON is YAML.
    return files


def _certificate(
    role: str, key: ec.EllipticCurvePrivateKey, authority: ec.EllipticCurvePrivateKey, days: int
) -> str:
    def name(of: str) -> x509.Name:
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, f"parejas {of}")])

    now = datetime.now(UTC)
    certificate = x509.CertificateBuilder(
        issuer_name=name("authority"),
        subject_name=name(role),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),  # Clocks differ.
        not_valid_after=now + timedelta(days=days),
    ).add_extension(x509.BasicConstraints(ca=key is authority, path_length=None), critical=True)
    return certificate.sign(authority, hashes.SHA256()).public_bytes(PEM).decode()
