import os
from contextlib import contextmanager
from unittest.mock import patch

from threadpoolctl import threadpool_limits


@contextmanager
def cores(count):
    """As a job that is given so many."""
    with patch.dict(os.environ, OMP_NUM_THREADS=str(count)), threadpool_limits(count):
        yield
