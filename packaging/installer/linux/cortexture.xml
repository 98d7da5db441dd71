<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="image/x-nifti">
    <comment>NIfTI image</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="image/x-nrrd">
    <comment>NRRD image</comment>
    <glob pattern="*.nrrd"/>
  </mime-type>
  <mime-type type="application/x-cortexture">
    <comment>Cortexture workspace, run or model</comment>
    <sub-class-of type="application/zip"/>
    <icon name="cortexture"/>
    <glob pattern="*.cortexture"/>
    <glob pattern="*.cxrun"/>
    <glob pattern="*.cxmodel"/>
  </mime-type>
</mime-info>
