# Entries of lists, which get their meaning from a heading or a lead-in.

meetings/2025-06-10 sync.md:
  "## Attendees\n- Ana Ruiz (Fernwick)\n- Raj Patel, Oakline":
    Ana Ruiz | works_at | Fernwick; Raj Patel | works_at | Oakline
  "## Present\n- Ana Ruiz (TSC)\n- Raj Patel (he/him)\n- Tom Reed (late)":
  "## Attendees\n- Ana Ruiz (Fernwick, Staff Engineer)":
    Ana Ruiz | works_at | Fernwick; Ana Ruiz | role | Staff Engineer @Fernwick
  "- Moderator: Ana Ruiz":
  "- Digital Director - Ana Ruiz": Ana Ruiz | role | Digital Director
  "Atlas consists of:\n- Parcel API\n- Ledger API": Parcel API | part_of | Atlas; Ledger API | part_of | Atlas
  "Atlas could use:\n- Redis\n- Kafka":
  "Atlas uses the following keys:\n- Use ENTER to select":
  "- Q4 report (due 7 December)": Q4 report | due | 2025-12-07

meetings/2025-06-10 tech.md:
  '- Ezio, Gantry, docs':

projects/Wickerwork.md:
  "## Backend stack\n- Postgres 16\n- React 19 + TypeScript":
    Wickerwork | uses | Postgres; Wickerwork | uses | React; Wickerwork | uses | TypeScript
  "## Backend stack\n- `tasks` — the rows of the board":
  "## Stack options\n- Postgres":
  "## Supported databases\n- Postgres":
  "- Phase 2 ✅": Wickerwork/Phase 2 | status | done

Uses.md:
  "- [Neovim] - my editor\n- [Konsole](https://example.com) - a terminal": me | uses | Neovim; me | uses | Konsole

CV.md:
  '- Backend Engineer at Fernwick Labs | 2019–2022':
    me | works_at | Fernwick Labs | 2019..2022; me | role | Backend Engineer @Fernwick Labs | 2019..2022

Moorgate Society.md:
  "## Presidents\n- Ana Ruiz (1995–1999, 2002–2004)\n- Raj Patel, 1999–2002":
    Moorgate Society | led_by | Ana Ruiz | 1995..1999; Moorgate Society | led_by | Ana Ruiz | 2002..2004;
    Moorgate Society | led_by | Raj Patel | 1999..2002
  "The following people have served as chair of the Moorgate Society:\n- Ana Ruiz – 1981 to July 1989":
    Moorgate Society | led_by | Ana Ruiz | 1981..1989-07
  "## Prize winners\n- Ana Ruiz (1995–1999)":
