"""`python -m lagscope`."""

import sys

from lagscope.cli import main

sys.exit(main())
