# Evaluate this stack's data-only nested stacks inside heat-engine.
# The line below is only a marker: no template uses that type.
resource_registry:
  OS::TripleO::Native::DropIn: OS::TripleO::Native::On
