"""The evidence that the blend weighs. No signal depends on any particular tag, word or reader."""
