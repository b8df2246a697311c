"""Turns a PEM file of CA certificates into a trust store for Java: truststore.py PEM OUT."""

import sys
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import NoEncryption, pkcs12

pem, out = map(Path, sys.argv[1:])
certificates = [
    pkcs12.PKCS12Certificate(certificate, str(number).encode())
    for number, certificate in enumerate(x509.load_pem_x509_certificates(pem.read_bytes()))
]
out.write_bytes(pkcs12.serialize_java_truststore(certificates, NoEncryption()))
