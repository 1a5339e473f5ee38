"""Runs the tables of Bizzoni and Ghanimifard (2018) again, and reports them beside the paper's."""
