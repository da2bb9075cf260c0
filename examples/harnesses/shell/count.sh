count=0
while [ "$count" -lt 5000 ]; do count=$((count + 1)); done
