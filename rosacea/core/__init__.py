"""What every other layer uses: errors, results, paths, files, tables and parallel work."""
