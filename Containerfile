# A heat-engine image with the plugin, for TripleO's ephemeral Heat:
#
#   tripleo-heat-plugins plugin-dir ~/heat-plugins
#   podman build --file Containerfile --build-arg BASE_IMAGE=IMAGE \
#       --tag localhost/heat-engine-native ~/heat-plugins
#
# The build needs neither pip nor a network, and changes none of Heat's packages.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}

# One of Heat's default plugin_dirs.
COPY . /usr/lib/heat/

# Stop the build unless this image's Heat loads the types and the drop-in.
RUN PYTHONPATH=/usr/lib/heat/tripleo-heat-plugins.d \
    python3 -B -m tripleo_heat_plugins status --config-file /dev/null
