from rosacea.cli import main

raise SystemExit(main())
