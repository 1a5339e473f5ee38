"""The experiments of Pitarch, Bernad and Bel-Enguix on FLAVORS-AECC."""
