from bitlex_app.cli import main

raise SystemExit(main())
