"""The entry point of an installed build."""

import os
import sys

from main import main

os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "kernel_locator.UserFolderLocator"
sys.exit(main())
