"""Many sites in a process, and many processes on one store."""
