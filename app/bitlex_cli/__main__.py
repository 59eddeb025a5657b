from bitlex_cli import main

raise SystemExit(main())
