"""`python -m cvsvm`."""

import sys

from .cli import main

sys.exit(main())
