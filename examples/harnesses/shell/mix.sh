rounds=10000
while [ "$rounds" -gt 0 ]; do rounds=$((rounds - 1)); done
