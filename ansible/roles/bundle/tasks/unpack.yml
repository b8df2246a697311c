---
- name: See whether it is there
  ansible.builtin.stat:
    path: "{{ bundle_marker }}"
  register: bundle_found
  changed_when: not bundle_found.stat.exists

- name: Send it and unpack it
  when: not bundle_found.stat.exists and not ansible_check_mode
  block:
    - name: Make its folder
      ansible.builtin.file:
        path: "{{ bundle_into }}"
        state: directory
        mode: "0755"

    - name: Send the archive
      ansible.builtin.copy:
        src: "{{ bundle_archive }}"
        dest: "{{ bundle_into }}/archive"
        mode: "0600"
      diff: false

    # A host need not have tar. The marker comes last, so an interrupted run starts this again.
    - name: Unpack the archive
      ansible.builtin.command:
        argv:
          - "{{ preflight_host.facts.python }}"
          - -c
          - |
            import os, sys, tarfile
            os.umask(0o022)
            tarfile.TarFile.extraction_filter = staticmethod(lambda member, path: member)
            tarfile.open("archive", "r|*").extractall()
            os.remove("archive")
            open(sys.argv[1], "w").close()
          - "{{ bundle_marker }}"
        chdir: "{{ bundle_into }}"
        creates: "{{ bundle_marker }}"
