# Turns v[4:6] into v<3>, so that a check can name a size without naming registers.
s/v\[(\d+):(\d+)\]/"v<" . ($2 - $1 + 1) . ">"/ge;
