package main

// version is the release, also of the Python package, whose build reads this line. CITATION.cff repeats it.
const version = "0.2.0"
