import sys

from fairdash.cli import main

sys.exit(main())
