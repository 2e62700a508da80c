import os
import tempfile

os.environ["MIB_DATA_DIR"] = tempfile.mkdtemp(prefix="mib-tests-")

from mib.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
