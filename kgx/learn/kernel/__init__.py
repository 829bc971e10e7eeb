"""Support-vector machines over kernels that compare two candidates."""
