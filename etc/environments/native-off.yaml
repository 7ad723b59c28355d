# Bring back the nested stacks that native.yaml removed. Under
# "stack update --existing", leaving native.yaml out is not enough.
resource_registry:
  OS::TripleO::Native::DropIn: OS::TripleO::Native::Off
