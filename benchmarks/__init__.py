"""Times the workbench beside its peers. Run it with `make bench`."""
