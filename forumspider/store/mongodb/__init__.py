"""The shared store: one MongoDB database."""

import warnings

# pymongo imports an algorithm that `cryptography` is retiring, which no user can act on.
warnings.filterwarnings("ignore", module=r"pymongo\.ocsp_support")
