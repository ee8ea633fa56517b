#!/usr/bin/env bash
# Records play.gif from the real game. Needs xvfb-run, xterm, tmux, ImageMagick and the DejaVu fonts.
#
#   cargo build --release && xvfb-run assets/play.sh target/release/tictactoe
set -euo pipefail

game=$(realpath "$1")
recording=$(dirname "$0")/play.gif
scratch=$(mktemp -d)
tmux=(tmux -S "$scratch/socket" -f /dev/null)
trap '"${tmux[@]}" kill-server; rm -r "$scratch"' EXIT

export LANG=C.UTF-8 XDG_DATA_HOME=$scratch
"${tmux[@]}" start-server \; set -g default-terminal tmux-256color \; set -g status off \; \
    new-session -d -x 80 -y 24 "'$game' --seed 1 --names Ada,Ben"
xterm -fa 'DejaVu Sans Mono' -fs 9 -bg '#1c1c1c' -fg '#dddddd' -geometry 80x24+0+0 -name recording \
    -e "${tmux[@]}" -2 attach &
sleep 2

frames=()

# press KEY CENTISECONDS: one frame, of the screen once it has answered the key.
press() {
    "${tmux[@]}" send-keys "$1"
    sleep 0.8
    local frame=$scratch/${#frames[@]}.png
    import -window root -trim +repage "$frame"
    frames+=(-delay "$2" "$frame")
}

# A move against the computer.
press '' 120
press Enter 140
# The next variant, where Ada needs a hint, and wins.
press v 120
for key in Enter Up Enter Down; do press "$key" 45; done
press i 300
for key in Enter i Enter i; do press "$key" 70; done
press Enter 350

convert "${frames[@]}" -loop 0 +dither -colors 32 -layers optimize "$recording"
