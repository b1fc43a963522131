"""What a wheel holds. The rest of the metadata is in pyproject.toml; colcon uses CMakeLists.txt."""

from setuptools import find_packages, setup

setup(
    packages=find_packages(include=["dab_lfd", "dab_lfd.*"]),
    package_data={"dab_lfd": ["share/config/**/*", "share/urdf/*", "*/templates/*"]},
    include_package_data=False,
)
