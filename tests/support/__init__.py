"""What the tests and the benchmark share: data, one model in three libraries, the KKT check."""
