"""Makes a self-signed certificate, and keeps it so that a headset has to accept it only once."""

import hashlib
import ipaddress
import os
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from platformdirs import user_data_path

from workbench.errors import StorageError

_DAYS_VALID, _DAYS_KEPT = 365, 330


def own_certificate(addresses: Sequence[str]) -> Path:
    """Return the PEM file of a certificate for these IP addresses, making it if necessary.

    The file also holds the private key, so only this user can read it.
    """
    digest = hashlib.sha256(" ".join(sorted(addresses)).encode()).hexdigest()[:12]
    file = user_data_path("body-language-workbench") / "certificates" / f"{digest}.pem"
    try:
        if not file.is_file() or time.time() - file.stat().st_mtime > _DAYS_KEPT * 86_400:
            file.parent.mkdir(parents=True, exist_ok=True)
            fresh = file.with_suffix(f".{os.getpid()}")
            with open(fresh, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
                out.write(_new_certificate(addresses))
            fresh.replace(file)
    except OSError as error:
        raise StorageError(
            f"Could not write to {file.parent}: {error.strerror}. Give a certificate with --cert."
        ) from error
    return file


def _new_certificate(addresses: Sequence[str]) -> bytes:
    """Return a new self-signed certificate and its private key, as PEM."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Body Language Workbench")])
    ips = [x509.IPAddress(ipaddress.ip_address(ip)) for ip in sorted({*addresses, "127.0.0.1"})]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=_DAYS_VALID))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost"), *ips]), False)
        .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
