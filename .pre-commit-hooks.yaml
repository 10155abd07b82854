- id: lorec-check
  name: lorec check
  description: Find mistakes in role-playing game data
  entry: lorec check --skip-unknown
  language: rust
  require_serial: true
- id: lorec-fmt
  name: lorec fmt
  description: Give role-playing game data its canonical layout
  entry: lorec fmt --skip-unknown
  language: rust
  require_serial: true
