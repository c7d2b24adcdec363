"""What pyproject.toml cannot say: the twistd plugin lives in Twisted's namespace."""

from setuptools import find_packages, setup

setup(
    # Without package_dir, an editable install loses the plugin.
    package_dir={"": "."},
    packages=[*find_packages(include=["xatro", "xatro.*"]), "twisted.plugins"],
    package_data={"": ["py.typed", "*.css", "*.html", "*.js", "*.template"]},
)
