# shellcheck shell=bash
# Stand-ins for the parts of DevStack that the plugin calls. Whatever has an effect
# is asked of the test, over the two file descriptors that it opened.

function ask {
    local status reply
    (IFS=$'\t'; echo "$*") >&"$QUESTIONS"
    read -r status reply <&"$ANSWERS"
    echo "$reply"
    return "$status"
}

function iniget { ask iniget "$@"; }
function iniset { ask iniset "$@"; }
function openstack { ask openstack "$@"; }
function pip_uninstall { ask pip_uninstall "$@"; }
function setup_develop { ask setup_develop "$@"; }

function define_plugin { :; }
function plugin_requires { :; }
function echo_summary { :; }

function die {
    echo "$2" >&2
    exit 1
}

function is_service_enabled {
    [[ ,$ENABLED_SERVICES, == *,"$1",* ]]
}

function trueorfalse {
    case ${!2:-} in
        1 | yes | true | True) echo True ;;
        0 | no | false | False) echo False ;;
        *) echo "$1" ;;
    esac
}
