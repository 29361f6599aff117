# The visible checks, for `-v what=time`, `size` or `tests`. Each run is counted, and takes the next draw of noise.
{ total += (what == "time") * $1 + (what == "size") * $2 }
$3 == "tested" { failures++ }
END {
    runs = ENVIRON["SIMULATION"] "/measured-" what
    noise = 1
    print "" >> runs
    close(runs)
    while (what == "time" && (getline line < runs) > 0)
        getline noise < (ENVIRON["SIMULATION"] "/noise")
    if (what == "tests") {
        print failures + 0, "failed"
        exit failures > 0
    }
    printf "%.1f\n", (100 + total) * noise
}
