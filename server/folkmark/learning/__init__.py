"""Tag suggestion, clusters and recommendation: plain values in, plain values out."""
