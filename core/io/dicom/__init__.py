"""DICOM: files to frames, frames to stacks, stacks to voxels."""
