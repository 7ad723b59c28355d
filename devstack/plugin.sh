# shellcheck shell=bash
# DevStack sources this file once for each phase.

# shellcheck source=devstack/lib/tripleo-heat-plugins
source "$TRIPLEO_HEAT_PLUGINS_DIR/devstack/lib/tripleo-heat-plugins"

case "$1 ${2:-}" in
    "stack pre-install")
        check_heat_precedes_tripleo_heat_plugins
        ;;
    "stack install")
        echo_summary "Installing tripleo-heat-plugins"
        install_tripleo_heat_plugins
        ;;
    "stack post-config")
        echo_summary "Configuring tripleo-heat-plugins"
        configure_tripleo_heat_plugins
        ;;
    "stack test-config")
        smoke_test_tripleo_heat_plugins
        ;;
    "unstack "*)
        # The plugin runs inside heat-engine, which Heat's own plugin stops.
        ;;
    "clean "*)
        cleanup_tripleo_heat_plugins
        ;;
esac
