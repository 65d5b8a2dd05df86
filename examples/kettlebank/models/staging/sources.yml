version: 2

sources:
  - name: raw
    tables:
      - name: bkg
      - name: clb
      - name: clb_hist
      - name: inv
      - name: mbr
      - name: pay
      - name: ses
      - name: sub
      - name: swp
      - name: wlt
