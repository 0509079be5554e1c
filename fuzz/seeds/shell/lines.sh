cd "$(git rev-parse --show-toplevel)" && sudo env A=1 sh -c 'git -C app push -f' | tee -a log
for f in *.sql; do sed -i s/a/b/ "$f"; done; cat <<EOF > out
$(rm -rf {a,b})
EOF
find . -exec rm {} \; ; echo x | xargs make A=1 deploy
