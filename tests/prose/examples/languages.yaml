# Only English prose is read. Other languages give nothing, and names may be in any script.

meetings/2025-06-10 sync.md:
  Ana Ruiz ist seit 2021 bei Fernwick und war vorher Manager in Berlin.:
  Wir haben das Team in Berlin, das Atlas mit Redis und Docker hostet.:
  Le service est deprecated depuis mars et il use une base Redis.:
  Ana Ruiz es la directora de Fernwick y vive en Madrid desde 2020.:
  De server is live en het team van Ana is in Gent.:
  Il progetto Atlas è in beta, come la chair del team.:
  O Atlas usa Redis e está em produção desde março.:
  Анна Руис работает в Fernwick Labs, CEO компании.:
  アトラスは Redis を使っています。:
  Zoë Øksendal works at Fernwick Labs.: Zoë Øksendal | works_at | Fernwick Labs
  Анна Руис works at Fernwick Labs.: Анна Руис | works_at | Fernwick Labs
  Ana van der Berg lives in Łódź.: Ana van der Berg | lives_in | Łódź
  '[[田中太郎]] reports to [[Ana Ruiz]].': 田中太郎 | reports_to | Ana Ruiz
