-- The textbook's word count, over a folder of text files in HDFS.
--
--   hadoopbox fs -mkdir /books
--   hadoopbox fs -put LICENSE /books
--   hadoopbox submit examples/word_count.hql --hivevar folder=/books

drop table if exists books;

-- Dropping an external table leaves its files.
create external table books (line string)
stored as textfile
location '${folder}';

select word, count(*) as times
from books
lateral view explode(split(lower(line), '\\W+')) words as word
where word <> ''
group by word
order by times desc, word
limit 10;
