"""The private servers, and the processes that `collex serve` looks after."""
