"""crawl-and-count's two streaming mappers, each for Hadoop's `aggregate`.

cat input/* | pythonPYTHON_VERSION mapper.py keep | crawl-and-count aggregate > kept
cat kept | pythonPYTHON_VERSION mapper.py count | crawl-and-count aggregate > counted
"""

import os
import sys

if __name__ == "__main__":
    if not sys.version.startswith("PYTHON_VERSION."):
        sys.exit("This bundle is for Python PYTHON_VERSION. Bundle it again with --node-python.")
    # From here on, whatever a plugin prints goes to standard error.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path.insert(0, os.path.join(here, "lib"))

    from crawl_and_count.bundling.node import run_bundle

    run_bundle(here, sys.argv[1:], output)
