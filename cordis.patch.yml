- insert:
    - id: proctor
      name: dsh-proctor
