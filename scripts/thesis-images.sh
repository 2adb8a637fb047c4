#!/bin/sh
# Runs the image experiments of Skliar's thesis, Figures 6.1 to 6.4 and Table 6.1: see docs/images.md.
# Run it again to go on after a stop.
set -eu

if [ $# -ne 2 ]; then
	cat >&2 <<-EOF
		usage: $0 DATA OUT

		DATA is cifar10, after "hyptool datasets get cifar10", or a folder of images.
		These variables change the plan:
		  DIVISORS  the width divisors of Figure 6.3; the first serves the others (1 2 4 8 16 32)
		  SEEDS     its seeds; the first serves the others (1 2 3 4 5)
		  LR        its learning rate (5e-3)
		  EPOCHS    the length of every run (50 for Figure 6.1, else 200)
		  HYPTOOL   the program (hyptool)
	EOF
	exit 2
fi
data=$1 out=$2
hyptool=${HYPTOOL:-hyptool} divisors=${DIVISORS:-1 2 4 8 16 32} seeds=${SEEDS:-1 2 3 4 5}
widest=${divisors%% *} first_seed=${seeds%% *}
mkdir -p "$out"

# run NAME ARGUMENTS... trains a model, and keeps the row of the process that finished it.
run() {
	name=$1
	shift
	echo "$name" >&2
	status=0
	"$hyptool" train "$@" --csv --resume -o "$out/$name.safetensors" --history "$out/$name.csv" -- "$data" >"$out/row" || status=$?
	# An unchanged history shows that nothing was left to do, so this row has no timings.
	digest=$(cksum "$out/$name.csv" 2>/dev/null | cut -d ' ' -f 1,2)
	if [ "$status" -le 1 ] && [ -s "$out/row" ] && [ "$digest" != "$(cat "$out/$name.done" 2>/dev/null)" ]; then
		sed -e '1s/^/run,/' -e "2s/^/$name,/" "$out/row" >"$out/$name.row"
		echo "$digest" >"$out/$name.done"
		awk 'NR == 1 || FNR > 1' "$out"/*.row >"$out/results.csv"
	fi
	rm "$out/row"
	case $status in
	0) ;;
	# Training that diverges is a result too, so the other runs go on.
	1) failed="${failed:-} $name" ;;
	*) exit "$status" ;;
	esac
}

set -- hypvgg --width-divisor "$widest" --seed "$first_seed"
run 6.1-no-batch-norm "$@" --epochs "${EPOCHS:-50}" --lr 5e-4 --warmup 0 --no-batch-norm
run 6.2-no-batch-norm "$@" --epochs "${EPOCHS:-200}" --lr 5e-3 --warmup 0 --no-batch-norm
run 6.2-batch-norm "$@" --epochs "${EPOCHS:-200}" --lr 5e-3 --warmup 0

for divisor in $divisors; do
	for seed in $seeds; do
		for model in vgg hypvgg; do
			run "6.3-$model-$divisor-$seed" "$model" --width-divisor "$divisor" --seed "$seed" --epochs "${EPOCHS:-200}" --lr "${LR:-5e-3}"
		done
	done
done

# Table 6.1. Quoted cells go first, since they may hold commas.
[ ! -f "$out/results.csv" ] || sed 's/"[^"]*"//g' "$out/results.csv" | awk -F , -v OFS=, -v OFMT=%.10g -v divisors="$divisors" '
	NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
	/^6\.3-/ && (a = $at["accuracy"]) != "" {
		cell = $at["width_divisor"] OFS $at["model"]
		step = a - mean[cell]; mean[cell] += step / ++runs[cell]; squares[cell] += step * (a - mean[cell])
	}
	function row(cell) { if (n = runs[cell]) print cell, n, mean[cell], (n > 1 ? sqrt(squares[cell] / (n - 1)) : "") }
	END {
		print "width_divisor,model,runs,accuracy,accuracy_sd"
		for (i = 1; i <= split(divisors, k, " "); i++) { row(k[i] ",vgg"); row(k[i] ",hypvgg") }
	}' >"$out/table-6.1.csv"

"$hyptool" train disk -o "$out/6.4.svg" --points "$out/6.4.csv" -- "$out/6.3-hypvgg-$widest-$first_seed.safetensors" "$data" ||
	failed="${failed:-} 6.4"

if [ -n "${failed:-}" ]; then
	echo "these runs failed:$failed" >&2
	exit 1
fi
