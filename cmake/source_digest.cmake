# Writes the source file OUTPUT, whose one function gives a digest of the sources in the file LIST.
# Saved state is positional, so it is read only by a program with the digest that wrote it.
file(STRINGS ${LIST} files ENCODING UTF-8)
set(digests "")
foreach(file ${files})
  file(SHA256 ${ROOT}/${file} digest)
  string(APPEND digests "${digest} ${file}\n")
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "namespace foothold::sim {\nconst char* SourceDigest() { return \"${digest}\"; }\n}\n")
