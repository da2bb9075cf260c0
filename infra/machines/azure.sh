#!/bin/sh
# A provider of machines for perfbot, through Azure's command line. docs/machines.md has the contract.
# Log in as the server's user first, with the right to change only one resource group. Its settings:
#
#   GROUP    the resource group
#   SUBNET   the id of a subnet that has a way out to the internet, such as a NAT gateway
#   SIZE     such as Standard_D4ps_v6
#   SSH_KEY  a public key, since Azure makes no machine without one. Nothing outside the subnet can reach it.
#   IMAGE    the URN of an image, by default Debian 13
#   SPOT     true for a spot machine
set -eu
for setting in GROUP SUBNET SIZE SSH_KEY; do
  printenv "$setting" > /dev/null || { echo "The target's settings lack $setting." >&2 && exit 12; }
done

case _${PERFBOT_TARGET:-}_ in
  *_arm64_*) image=${IMAGE:-Debian:debian-13:13-arm64:latest} ;;
  *) image=${IMAGE:-Debian:debian-13:13-gen2:latest} ;;
esac

# The ids of what a machine has of one type. A failed deployment can leave a card or a disk with no machine.
parts() {
  az resource list --resource-group "$GROUP" --resource-type "$1" --output tsv \
    --query "[?starts_with(name, '$PERFBOT_MACHINE')].id"
}

create() {
  made=$(parts Microsoft.Compute/virtualMachines) || exit 13
  [ -z "$made" ] || return 0
  work=$(mktemp -d)
  trap 'rm -r "$work"' EXIT
  cat > "$work/user-data"
  set --
  [ "${SPOT:-}" != true ] || set -- --priority Spot --eviction-policy Delete
  # It gets no identity, and no public address.
  az vm create --resource-group "$GROUP" --name "$PERFBOT_MACHINE" --size "$SIZE" --image "$image" \
    --subnet "$SUBNET" --public-ip-address '' --nsg '' --admin-username operator1 --ssh-key-values "$SSH_KEY" \
    --os-disk-size-gb 80 --os-disk-delete-option Delete --nic-delete-option Delete \
    --tags "perfbot-installation=$PERFBOT_INSTALLATION" --custom-data "$work/user-data" \
    --output none "$@" 2> "$work/errors" && return 0
  cat "$work/errors" >&2
  if grep -Eq 'AllocationFailed|AllocationRequest|SkuNotAvailable' "$work/errors"; then exit 10; fi
  if grep -Eiq 'QuotaExceeded|exceeding approved .* quota' "$work/errors"; then exit 11; fi
  if grep -Eq 'AuthorizationFailed|InvalidParameter|NotFound' "$work/errors"; then exit 12; fi
  exit 1
}

case ${1:-} in
  create) create ;;
  list)
    # One that has switched itself off still costs money, until perfbot sees that here and deletes it.
    machines=$(az vm list --resource-group "$GROUP" --show-details --output tsv \
      --query "[?tags.\"perfbot-installation\" == '$PERFBOT_INSTALLATION'].[name, powerState]")
    printf '%s\n' "$machines" | awk 'NF { print $1, (/VM (stop|dealloc)/ ? "stopped" : "running") }'
    ;;
  delete)
    for type in Microsoft.Compute/virtualMachines Microsoft.Network/networkInterfaces Microsoft.Compute/disks; do
      ids=$(parts $type)
      for id in $ids; do az resource delete --ids "$id" --output none; done
    done
    ;;
  check)
    location=$(az group show --name "$GROUP" --query location --output tsv)
    az resource show --ids "$SUBNET" --output none
    az vm image show --location "$location" --urn "$image" --output none
    echo "Azure would start $SIZE in $location, from $image."
    ;;
  *) echo "Usage: $0 create|list|delete|check" >&2 && exit 12 ;;
esac
