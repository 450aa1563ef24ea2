from rosacea.cli.main import main

raise SystemExit(main())
