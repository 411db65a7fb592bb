"""The HTML report: notebooks run in fresh kernels, then set as one self-contained page."""
